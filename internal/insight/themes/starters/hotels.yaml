themes:
  Room: [room, suite, room size, furniture, closet, balcony, view, window, tv]
  Bed: [bed, mattress, pillow, bedding, sheet, linen, blanket]
  Bathroom:
    aspects: [bathroom, shower, toilet, towel, tub, sink, toiletry, water pressure]
    phrases: [no hot water]
  Service: [service, staff, front desk, front desk staff, hotel staff, reception, receptionist, concierge, manager, customer service, room service, check-in, check in, check-out]
  Cleanliness:
    aspects: [cleanliness, housekeeping, carpet, smell]
    phrases: [bed bugs, bedbugs, not cleaned, never cleaned, cockroach, cockroaches]
  Location: [location, area, neighborhood, neighbourhood, beach]
  Food: [food, breakfast, restaurant, bar, coffee, buffet, dinner]
  Price: [price, rate, value, cost, fee, resort fee]
  Noise:
    aspects: [noise, wall, soundproofing]
    phrases: [couldn't sleep, could not sleep]
  Facilities: [facility, amenity, pool, gym, spa, lobby, elevator, lift, parking, wifi, wi-fi, internet, air conditioning, heating]
