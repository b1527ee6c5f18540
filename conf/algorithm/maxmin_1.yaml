name: maxmin_1
