// Enough of CUDA for a host compiler to build fixtures/sources, with a thread of its own for each of a block's.
#include <barrier>
#include <cfenv>
#include <cmath>
#include <fstream>
#include <functional>
#include <string>
#include <thread>
#include <vector>

#define __global__
#define __device__
#define __constant__
#define __shared__ static
#define __noinline__
#define __launch_bounds__(threads)
#define __popc __builtin_popcount

struct alignas(16) float4 { float x, y, z, w; };
struct alignas(8) int2 { int x, y; };
struct Size { unsigned x; };

constexpr unsigned THREADS = 64;
thread_local Size threadIdx;
Size blockIdx, blockDim{THREADS}, gridDim;
std::barrier<> whole_block(THREADS);
int offered[THREADS];

void __syncthreads() { whole_block.arrive_and_wait(); }

// Every thread of the block takes part in the kernels' warp instructions.
template <class Read> int exchange(int value, Read read) {
  offered[threadIdx.x] = value;
  __syncthreads();
  int result = read(offered + (threadIdx.x & ~31), threadIdx.x & 31);
  __syncthreads();
  return result;
}

int __shfl_up_sync(unsigned, int value, int distance) {
  return exchange(value, [&](int* warp, int lane) { return warp[lane < distance ? lane : lane - distance]; });
}

unsigned __ballot_sync(unsigned, bool vote) {
  return exchange(vote, [](int* warp, int) {
    unsigned votes = 0;
    for (int lane = 0; lane < 32; lane++) votes |= unsigned(warp[lane]) << lane;
    return votes;
  });
}

int atomicAdd(int* at, int value) { return __sync_fetch_and_add(at, value); }
int atomicCAS(int* at, int expected, int value) { return __sync_val_compare_and_swap(at, expected, value); }
float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }
int __float2int_rn(float x) { return lrintf(x); }

float __fmaf_rz(volatile float a, float b, float c) {
  fesetround(FE_TOWARDZERO);
  volatile float result = fmaf(a, b, c);
  fesetround(FE_TONEAREST);
  return result;
}

// The contents of a file, which gets them back at the end of the statement.
struct Buffer {
  std::string file, bytes;
  Buffer(const char* name) : file(name) {
    std::ifstream in(file, std::ios::binary);
    bytes.reserve(64);
    bytes.append(std::istreambuf_iterator<char>(in), {});
  }
  ~Buffer() { std::ofstream(file, std::ios::binary) << bytes; }
  template <class T> operator T*() { return (T*)bytes.data(); }
};

template <class Kernel, class... Arguments> void launch(unsigned blocks, Kernel kernel, Arguments&&... arguments) {
  gridDim.x = blocks;
  for (blockIdx.x = 0; blockIdx.x < blocks; blockIdx.x++) {
    std::vector<std::jthread> threads;
    for (unsigned x = 0; x < THREADS; x++) threads.emplace_back([&, x] { threadIdx.x = x, kernel(arguments...); });
  }
}

// The one kernel with inline PTX is not launched.
#define asm(...)
