"""Runs one launch through the CUDA driver. usage: python3 driver.py < JOB.json > OUTPUTS.json

A job has `ptx`, `kernel`, `grid`, `block`, `sharedBytes`, and `args`: each `{"hex": bytes}` or `{"buffer": bytes}`.
The output lists what each argument's buffer then holds, in hexadecimal. Status 3 means that this GPU cannot load the PTX.
"""
import ctypes as c
import json
import sys

MAX_DYNAMIC_SHARED_BYTES = 8
NO_BINARY_FOR_GPU, INVALID_PTX, UNSUPPORTED_PTX_VERSION = 209, 218, 222

try:
    cuda = c.CDLL("libcuda.so.1")
except OSError as error:
    sys.exit(f"there is no CUDA driver: {error}")


def call(name, *arguments):
    status = getattr(cuda, name)(*arguments)
    if status != 0:
        print(f"{name} gave CUDA error {status}", file=sys.stderr)
        sys.exit(3 if status in (NO_BINARY_FOR_GPU, INVALID_PTX, UNSUPPORTED_PTX_VERSION) else 1)


def made(kind, name, *arguments):
    result = kind()
    call(name, c.byref(result), *arguments)
    return result


job = json.load(sys.stdin)
call("cuInit", 0)
call("cuCtxSetCurrent", made(c.c_void_p, "cuDevicePrimaryCtxRetain", made(c.c_int, "cuDeviceGet", 0)))
module = made(c.c_void_p, "cuModuleLoadData", job["ptx"].encode())
kernel = made(c.c_void_p, "cuModuleGetFunction", module, job["kernel"].encode())
call("cuFuncSetAttribute", kernel, MAX_DYNAMIC_SHARED_BYTES, job["sharedBytes"])

values, copies = [], []
for argument in job["args"]:
    data = bytes.fromhex(argument.get("buffer", argument.get("hex")))
    copy = c.create_string_buffer(data, len(data))
    copies.append(copy if "buffer" in argument else None)
    values.append(made(c.c_uint64, "cuMemAlloc_v2", c.c_size_t(len(data))) if "buffer" in argument else copy)
    if "buffer" in argument:
        call("cuMemcpyHtoD_v2", values[-1], copy, c.c_size_t(len(data)))

pointers = (c.c_void_p * len(values))(*map(c.addressof, values))
shape = [*(job["grid"] + [1, 1])[:3], *(job["block"] + [1, 1])[:3], job["sharedBytes"]]
if job["isCooperative"]:
    call("cuLaunchCooperativeKernel", kernel, *shape, None, pointers)
else:
    call("cuLaunchKernel", kernel, *shape, None, pointers, None)
call("cuCtxSynchronize")

for value, copy in zip(values, copies):
    if copy is not None:
        call("cuMemcpyDtoH_v2", copy, value, c.c_size_t(len(copy)))
json.dump([None if copy is None else copy.raw.hex() for copy in copies], sys.stdout)
