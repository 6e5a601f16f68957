__constant__ float factor = 3.14159265f;

extern "C" __global__ void scaled(float *p) { p[threadIdx.x] *= factor; }

extern "C" __global__ void __launch_bounds__(128) bounded(int *p) {
  __shared__ int turned[128];
  turned[threadIdx.x] = p[threadIdx.x];
  __syncthreads();
  p[threadIdx.x] = turned[127 - threadIdx.x];
}
