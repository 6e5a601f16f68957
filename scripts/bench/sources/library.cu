// 240 kernels, as a template library has them. EDIT changes a third.
template <class T, int N> __global__ void axpy(T *y, const T *x, T a, int n) {
  int i = (blockIdx.x * blockDim.x + threadIdx.x) * N;
#pragma unroll
  for (int j = 0; j < N; j++)
    if (i + j < n) y[i + j] += a * x[i + j];
}

template <class T, int N> __global__ void reduce(T *out, const T *x, int n) {
  __shared__ T sums[32 * N];
  T sum = 0;
  for (int i = threadIdx.x; i < n; i += 32 * N) sum += x[i];
  sums[threadIdx.x] = sum;
  for (int half = 16 * N; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
  }
  if (threadIdx.x == 0) out[blockIdx.x] = sums[0];
}

template <class T, int N> __global__ void stencil(T *out, const T *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < N || i >= n - N - EDIT) return;
  T sum = 0;
#pragma unroll
  for (int j = -N; j <= N; j++) sum += x[i + j] * T(j);
  out[i] = sum;
}

template <class T, int N> void list(void **kernels) {
  *kernels++ = (void *)axpy<T, N>;
  *kernels++ = (void *)reduce<T, N>;
  *kernels++ = (void *)stencil<T, N>;
  if constexpr (N > 1) list<T, N - 1>(kernels);
}

template void list<float, 20>(void **);
template void list<double, 20>(void **);
template void list<int, 20>(void **);
template void list<long long, 20>(void **);
