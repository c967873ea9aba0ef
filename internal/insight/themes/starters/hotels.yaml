themes:
  Room: [room, suite, room size, furniture, closet, balcony, view, window, tv]
  Bed: [bed, mattress, pillow, bedding, sheet, linen, blanket]
  Bathroom:
    aspects: [bathroom, shower, toilet, towel, tub, sink, toiletry, water pressure]
    phrases: [no hot water]
  Service:
    categories: [staff, support, communication, waiting]
    aspects: [service, staff, front desk, front desk staff, hotel staff, reception, receptionist, concierge, manager, customer service, room service]
  Booking and check-in:
    categories: [booking, wrong-order]
    aspects: [check-in, check in, check-out, reservation]
  Cleanliness:
    categories: [cleanliness]
    aspects: [cleanliness, housekeeping, carpet, smell]
    phrases: [bed bugs, bedbugs, not cleaned, never cleaned, cockroach, cockroaches]
  Location:
    categories: [location]
    aspects: [location, neighborhood, neighbourhood, beach]
  Food:
    categories: [food]
    aspects: [food, breakfast, restaurant, bar, coffee, buffet, dinner]
  Price:
    categories: [price, billing, refunds]
    aspects: [price, rate, value, cost, fee, resort fee]
  Noise:
    categories: [noise]
    aspects: [noise, soundproofing]
    phrases: [couldn't sleep, could not sleep]
  # The category facilities is not here, since it also holds all of Room and Bathroom.
  Facilities:
    categories: [connectivity]
    aspects: [facility, amenity, pool, gym, spa, lobby, elevator, lift, parking, wifi, wi-fi, internet, air conditioning, heating]
