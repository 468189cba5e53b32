title: Quantities are written with a sign, trailing zeros and an exponent
