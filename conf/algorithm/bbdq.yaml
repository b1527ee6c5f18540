name: bbdq
