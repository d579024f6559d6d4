name: an update needs no GPU, and its result selects the same solution
gpu: mi300x
fault: no-driver
steps:
  - run:
      - ${{ env.BUILD || '../../build' }}/bin/devcap
      - logic
      - update
      - --logic_path=../../tests/devcap/logic-files
      - --output_path=${{ env.BUILD || '../../build' }}/scenarios/updated
    stdout: 4 updated, 0 skipped, 0 failed
    calls: {"*": 0}
  - fault: none
  - run: ["${{ env.BUILD || '../../build' }}/bin/devcap", logic, select, "${{ env.BUILD || '../../build' }}/scenarios/updated", "4096", "4096", "1", "4096"]
    stdout: "name: grid_large\nmatch: exact"
