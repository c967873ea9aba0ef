import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;

/** Usage: BROKERS TOPIC STEP..., where a step is begin, commit, abort, trim=OFFSET or a value. */
public class Produce {
    public static void main(String[] args) throws Exception {
        Map<String, Object> config = Map.of(
            "bootstrap.servers", args[0], "transactional.id", args[1], "compression.type", "zstd");
        try (var producer = new KafkaProducer<>(config, new StringSerializer(), new StringSerializer());
             var admin = Admin.create(Map.of("bootstrap.servers", args[0]))) {
            producer.initTransactions();
            for (int i = 2; i < args.length; i++) {
                String[] step = args[i].split("=");
                switch (step[0]) {
                    case "begin" -> producer.beginTransaction();
                    case "commit" -> producer.commitTransaction();
                    case "abort" -> producer.abortTransaction();
                    case "trim" -> admin.deleteRecords(Map.of(new TopicPartition(args[1], 0),
                        RecordsToDelete.beforeOffset(Long.parseLong(step[1])))).all().get();
                    default -> producer.send(new ProducerRecord<>(args[1], 0, "key", args[i])).get(1, TimeUnit.MINUTES);
                }
            }
        }
    }
}
