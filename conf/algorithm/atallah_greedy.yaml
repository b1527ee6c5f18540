name: atallah_greedy
