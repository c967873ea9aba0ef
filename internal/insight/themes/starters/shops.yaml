themes:
  Delivery:
    aspects: [delivery, shipping, shipment, driver, courier, tracking, pickup]
    phrases: [never arrived, never received, never delivered, arrived late, wrong address]
  Service:
    aspects: [service, customer service, staff, employee, cashier, associate, manager, support, agent, seller]
    phrases: [hung up on me, no response]
  Returns:
    aspects: [return, refund, return policy, exchange, warranty]
    phrases: [no refund, refused to refund]
  Price:
    aspects: [price, pricing, value, cost, discount, deal, fee]
    phrases: [charged twice, overcharged]
  Quality:
    aspects: [quality, product, item, material, fabric]
    phrases: [fell apart, not as described]
  Fit: [fit, size, sizing, length]
  Packaging:
    aspects: [packaging, package, box]
    phrases: [arrived damaged, arrived broken]
  Stock:
    aspects: [stock, selection, range, availability]
    phrases: [out of stock]
  Ordering:
    aspects: [order, website, site, app, checkout, payment]
    phrases: [cancelled my order, canceled my order, wrong item, missing items]
