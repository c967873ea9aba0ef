SELECT arraySort(groupUniqArray(toString(output_topic))) FROM output_checkpoints WHERE has(@topics, topic)
