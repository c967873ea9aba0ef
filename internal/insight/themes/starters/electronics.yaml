themes:
  Battery:
    categories: [battery]
    aspects: [battery, battery life, charger, charging, power supply]
    phrases: [won't charge, doesn't charge, stopped charging, won't hold a charge]
  Screen:
    categories: [picture]
    aspects: [screen, display, touchscreen, touch screen, resolution, brightness, picture, picture quality]
  Sound:
    categories: [sound]
    aspects: [sound, sound quality, speaker, audio, volume, bass, microphone]
  Performance:
    categories: [speed, effectiveness]
    aspects: [performance, speed, processor, memory, ram, graphics, storage, hard drive, boot time, fan]
  Controls:
    categories: [ease-of-use]
    aspects: [keyboard, key, trackpad, touchpad, mouse, button, remote]
  Build:
    categories: [quality, looks, size]
    aspects: [build, build quality, quality, design, material, hinge, weight, size, look]
  Reliability:
    categories: [faults]
    aspects: [reliability, durability]
    phrases: [stopped working, quit working, won't turn on, doesn't turn on, dead on arrival, broke after, died after]
  Connections:
    categories: [connectivity]
    aspects: [wifi, wi-fi, bluetooth, connection, port, signal, cable]
    phrases: [won't connect, keeps disconnecting]
  Software:
    categories: [updates]
    aspects: [software, operating system, os, update, setup, set up, interface]
  Support:
    categories: [support, refunds]
    aspects: [support, tech support, service, customer service, warranty, instruction]
  Price:
    categories: [price]
    aspects: [price, value, cost, deal]
