INSERT INTO figure_states
(
    version, sequence, stamp, floor, filled, zone, themes, lacks_rows, lacks_themes,
    sweep_stamp, sweep_topic, sweep_id, swept, rebuilt
)
