name: guo_reconstruction
