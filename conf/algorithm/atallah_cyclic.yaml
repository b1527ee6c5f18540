name: atallah_cyclic
