themes:
  Crashes:
    categories: [faults]
    aspects: [crash, bug, glitch, stability]
    phrases: [keeps crashing, app crashes, it crashes, crashes every, keeps freezing, it freezes, won't open, won't load, doesn't load, stopped working]
  Speed:
    categories: [speed]
    aspects: [speed, performance, loading, loading time, lag]
    phrases: [takes forever]
  Ads:
    categories: [ads]
    aspects: [ad, advert, advertisement, commercial, pop-up, popup]
    phrases: [too many ads]
  Sign-in:
    categories: [account]
    aspects: [login, sign-in, password, verification]
    phrases: [can't log in, can't login, cannot log in, can't sign in, logs me out, locked out]
  Design:
    categories: [ease-of-use, looks, picture]
    aspects: [design, interface, user interface, ui, layout, navigation, menu, graphics, control]
  Features:
    categories: [features]
    aspects: [feature, search, notification, sync, setting]
  Content:
    categories: [content]
    aspects: [content, level, gameplay]
  Updates:
    categories: [updates]
    aspects: [update, upgrade]
  Price:
    categories: [price, billing, refunds]
    aspects: [price, subscription, cost, in-app purchase, payment, refund]
    phrases: [charged twice, pay to win, waste of money]
  Support:
    categories: [support]
    aspects: [support, customer service, customer support]
  Trust:
    categories: [privacy, honesty]
    aspects: [privacy, security, permission]
