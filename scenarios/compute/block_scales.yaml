name: Blackwell's products are scaled by blocks
requires: torch
gpu: b200
compute: true
setup: |
  import torch

  def operand(rows, is_fp4):
      """Its 256 columns, its scales as cuBLAS tiles them, and what they stand for."""
      sizes, codes = torch.tensor([0, 0.5, 1, 1.5, 2, 3, 4, 6]), torch.randint(16, (rows, 256))
      values = torch.cat([sizes, -sizes])[codes]
      packed = (codes[:, ::2] + 16 * codes[:, 1::2]).byte().view(torch.float4_e2m1fn_x2)
      width, kind = (16, torch.float8_e4m3fn) if is_fp4 else (32, torch.float8_e8m0fnu)
      scales = torch.randint(-2, 2, (rows, 256 // width)).exp2()
      row, column = torch.arange(rows)[:, None], torch.arange(256 // width)
      tile = row // 128 * (64 // width) + column // 4
      tiled = torch.ones(256 * 256 // width)
      tiled[tile * 512 + row % 32 * 16 + row % 128 // 32 * 4 + column % 4] = scales
      x = packed if is_fp4 else values.to(torch.float8_e4m3fn)
      return x.cuda(), tiled.to(kind).cuda(), values * scales.repeat_interleave(width, 1)

  def is_exact(is_fp4):
      (a, a_scale, left), (b, b_scale, right) = operand(144, is_fp4), operand(256, is_fp4)
      found = torch._scaled_mm(a, b.T, a_scale, b_scale, out_dtype=torch.bfloat16)
      return torch.equal(found.cpu(), (left @ right.T).bfloat16())
steps:
  - python: is_exact(is_fp4=False)
    returns: true
  - python: is_exact(is_fp4=True)
    returns: true
