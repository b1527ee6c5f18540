# ppdm run algorithm=custom algorithm.name=my_module:my_method +algorithm.my_parameter=2
name: ???
