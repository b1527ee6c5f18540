name: fhsar
