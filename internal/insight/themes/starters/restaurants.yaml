themes:
  Food:
    aspects: [food, dish, meal, taste, flavor, flavour, pizza, pasta, burger, fry, chicken, steak, meat, fish, seafood, sushi, salad, soup, sauce, rice, bread, sandwich, taco, appetizer, starter, dessert, lunch, dinner, brunch, buffet, ingredient]
    phrases: [food poisoning, undercooked, overcooked]
  Service:
    aspects: [service, staff, waiter, waitress, server, waitstaff, host, hostess, manager, owner, bartender, customer service, employee]
    phrases: [ignored us, wrong order]
  Drinks: [drink, wine, wine list, beer, cocktail, coffee, tea, juice, bar]
  Price: [price, pricing, value, cost, bill, deal]
  Portions: [portion, portion size, serving]
  Menu: [menu, selection, variety, choice, option]
  Atmosphere: [atmosphere, ambience, ambiance, decor, music, vibe, interior, seating, patio, table, lighting]
  Waiting:
    aspects: [wait, wait time, line, queue, reservation]
    phrases: [waited over an hour, waited an hour, took forever]
  Delivery:
    aspects: [delivery, takeout, takeaway, driver]
    phrases: [arrived cold]
