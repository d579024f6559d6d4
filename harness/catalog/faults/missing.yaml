summary: "With :library=NAME or :symbol=NAME, that library or symbol does not exist"
