name: max_accuracy
