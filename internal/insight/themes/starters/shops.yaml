themes:
  Delivery:
    categories: [delivery]
    aspects: [delivery, shipping, shipment, driver, courier, tracking, pickup]
    phrases: [never arrived, never received, never delivered, arrived late, wrong address]
  Service:
    categories: [staff, support, communication, waiting]
    aspects: [service, customer service, staff, employee, cashier, associate, manager, support, agent]
    phrases: [hung up on me, no response]
  Returns:
    categories: [refunds]
    aspects: [return, refund, return policy, exchange, warranty]
    phrases: [no refund, refused to refund]
  Price:
    categories: [price, billing]
    aspects: [price, pricing, value, cost, discount, deal, fee]
    phrases: [charged twice, overcharged]
  Quality:
    categories: [quality]
    aspects: [quality, material, fabric]
    phrases: [fell apart]
  Honesty:
    categories: [honesty]
    phrases: [not as described]
  Fit:
    categories: [size]
    aspects: [fit, size, sizing, length]
  Packaging:
    categories: [packaging]
    aspects: [packaging]
    phrases: [arrived damaged, arrived broken]
  Stock:
    categories: [choice]
    aspects: [stock, selection, range, availability]
    phrases: [out of stock]
  Ordering:
    categories: [booking]
    aspects: [ordering, website, checkout]
    phrases: [cancelled my order, canceled my order]
  Wrong items:
    categories: [wrong-order]
    phrases: [wrong item, missing items]
