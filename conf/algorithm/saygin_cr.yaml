name: saygin_cr
decoys: false
