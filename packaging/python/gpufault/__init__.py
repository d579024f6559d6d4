"""The pytest plugin of gpufault. `Machine` is the type of its `gpufault` fixture.

A test's process imports this package before it starts pytest, hence PYTEST_DONT_REWRITE.
"""

from gpufault._command import GpufaultError
from gpufault._machine import Machine

__all__ = ["GpufaultError", "Machine"]
