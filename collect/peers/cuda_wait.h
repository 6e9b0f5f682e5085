// The two ways of waiting for a CUDA stream. On a host with cores to spare, the driver spins in both.
#pragma once
#include <cuda_runtime.h>

#include "peer.h"

static inline void wait_for(cudaStream_t stream, bool poll) {
  cudaError_t status;
  if (poll) {
    while ((status = cudaStreamQuery(stream)) == cudaErrorNotReady) {}
  } else {
    status = cudaStreamSynchronize(stream);
  }
  CHECK(status);
}
