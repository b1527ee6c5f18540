name: maxmin_2
