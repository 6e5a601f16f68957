// Kernels with LDS, a callee and a variable. It needs none of HIP's headers.
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
__device__ int table[4]={1,2,3,4};
__device__ __attribute__((noinline)) float helper(float x){return x*2.5f;}
#ifdef MORE
extern "C" __global__ void extra(int*p){ if(*p) p[1]=2;}
#endif
extern "C" __global__ void put(float*p,int n){ __shared__ float s[64]; int t=__builtin_amdgcn_workitem_id_x(); s[t]=p[t]; __builtin_amdgcn_s_barrier(); for(int i=0;i<n;i++) p[i]=helper(s[i&63])+table[i&3]; }
namespace { __global__ void anon(int*p){*p=1;} }
void *keep(){return (void*)anon;}
