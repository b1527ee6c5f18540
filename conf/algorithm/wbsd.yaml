name: wbsd
