hardware_profiles:
  h200: {brand: NVIDIA, generation: hopper, gpu_count: 8, vram_gb: 1128}
  b200: {brand: NVIDIA, generation: blackwell, gpu_count: 8, vram_gb: 1440}
  b300: {brand: NVIDIA, generation: blackwell, gpu_count: 8, vram_gb: 2144}
