name: saygin_gih
decoys: false
