themes:
  Crashes:
    aspects: [crash, bug, glitch, stability]
    phrases: [keeps crashing, app crashes, it crashes, crashes every, keeps freezing, it freezes, won't open, won't load, doesn't load, stopped working]
  Speed:
    aspects: [speed, performance, loading, loading time, lag]
    phrases: [takes forever]
  Ads:
    aspects: [ad, advert, advertisement, commercial, pop-up, popup]
    phrases: [too many ads]
  Sign-in:
    aspects: [login, sign-in, account, password, verification]
    phrases: [can't log in, can't login, cannot log in, can't sign in, logs me out, locked out]
  Design: [design, interface, user interface, ui, layout, navigation, menu, graphics, control]
  Features: [feature, search, notification, sync, setting, content, level, gameplay]
  Updates: [update, version, upgrade]
  Price:
    aspects: [price, subscription, cost, purchase, in-app purchase, payment, refund]
    phrases: [charged twice, pay to win, waste of money]
  Support: [support, customer service, customer support, developer]
