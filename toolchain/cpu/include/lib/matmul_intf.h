#error "cube cores are not modelled"
