import pytest
import triton
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource

from kernels import scale


@pytest.mark.parametrize("block", [128, 1024])
def test_scale_compiles(block):
    """Compiles ahead of time, which needs no GPU. A test that launches the kernel fills the cache too."""
    signature = {"x": "*fp32", "factor": "fp32", "n": "i32", "BLOCK": "constexpr"}
    kernel = triton.compile(ASTSource(scale, signature, {"BLOCK": block}), target=GPUTarget("cuda", 80, 32))
    assert ".entry scale" in kernel.asm["ptx"]
