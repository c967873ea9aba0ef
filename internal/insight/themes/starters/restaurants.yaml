themes:
  Food:
    categories: [food]
    aspects: [food, dish, meal, taste, flavor, flavour, pizza, pasta, burger, fry, chicken, steak, meat, fish, seafood, sushi, salad, soup, sauce, rice, bread, sandwich, taco, appetizer, starter, dessert, lunch, dinner, brunch, buffet, ingredient]
    phrases: [food poisoning, undercooked, overcooked]
  Drinks: [drink, wine, wine list, beer, cocktail, coffee, tea, juice, bar]
  Service:
    categories: [staff, wrong-order]
    aspects: [service, staff, waiter, waitress, server, waitstaff, host, hostess, manager, owner, bartender, customer service, employee]
    phrases: [ignored us, wrong order]
  Price:
    categories: [price, billing]
    aspects: [price, pricing, value, cost, bill, deal]
  Portions:
    categories: [size]
    aspects: [portion, portion size, serving]
  Menu:
    categories: [choice]
    aspects: [menu, selection, variety, choice, option]
  Atmosphere:
    categories: [atmosphere, noise, comfort]
    aspects: [atmosphere, ambience, ambiance, decor, music, vibe, interior, seating, patio, lighting]
  Cleanliness:
    categories: [cleanliness]
    aspects: [cleanliness, hygiene]
  Waiting:
    categories: [waiting, booking]
    aspects: [wait, wait time, line, queue, reservation]
    phrases: [waited over an hour, waited an hour, took forever]
  Delivery:
    categories: [delivery, packaging]
    aspects: [delivery, takeout, takeaway, driver]
    phrases: [arrived cold]
