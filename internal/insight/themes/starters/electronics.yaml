themes:
  Battery:
    aspects: [battery, battery life, charge, charger, charging, power supply]
    phrases: [won't charge, doesn't charge, stopped charging, won't hold a charge]
  Screen: [screen, display, touchscreen, touch screen, resolution, brightness, picture, picture quality]
  Sound: [sound, sound quality, speaker, audio, volume, bass, microphone]
  Performance: [performance, speed, processor, memory, ram, graphics, storage, hard drive, boot time, fan]
  Controls: [keyboard, key, trackpad, touchpad, mouse, button, remote]
  Build: [build, build quality, quality, design, material, hinge, case, weight, size, look]
  Reliability:
    aspects: [reliability, durability]
    phrases: [stopped working, quit working, won't turn on, doesn't turn on, dead on arrival, broke after, died after]
  Connections:
    aspects: [wifi, wi-fi, bluetooth, connection, port, signal, cable]
    phrases: [won't connect, keeps disconnecting]
  Software: [software, app, operating system, os, update, setup, set up, interface]
  Support: [support, tech support, service, customer service, warranty, instruction]
  Price: [price, value, cost, deal]
