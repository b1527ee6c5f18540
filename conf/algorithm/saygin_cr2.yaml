name: saygin_cr2
decoys: false
