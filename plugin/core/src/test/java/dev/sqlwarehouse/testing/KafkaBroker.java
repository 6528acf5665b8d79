package dev.sqlwarehouse.testing;

import java.io.OutputStream;
import java.io.PrintStream;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;

/** A real Kafka broker from its Maven jars, which ends with the JVM that started it. */
public final class KafkaBroker {
    private static final OnDemand<KafkaBroker> SHARED = new OnDemand<>("Kafka", KafkaBroker::launch);

    private final String address;
    private final String loginAddress;
    private final Admin admin;

    KafkaBroker(int port, int loginPort) {
        this.address = Loopback.HOST + ":" + port;
        this.loginAddress = Loopback.HOST + ":" + loginPort;
        this.admin = Admin.create(Map.of("bootstrap.servers", address));
    }

    public static KafkaBroker get() {
        return SHARED.get();
    }

    // In a JVM of its own, so that its heap is not the tests'.
    private static KafkaBroker launch() {
        int port = Loopback.freePort();
        int loginPort = Loopback.freePort();
        var command = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:TieredStopAtLevel=1",
                KafkaBroker.class.getName(),
                String.valueOf(port),
                String.valueOf(loginPort),
                String.valueOf(Loopback.freePort()));
        command.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        ChildServer.start("kafka", command, port);
        return new KafkaBroker(port, loginPort);
    }

    /** Takes the ports for clients, for clients that log in, and for the controller. */
    public static void main(String[] ports) throws Exception {
        String data = Path.of("data").toAbsolutePath().toString();
        new Formatter()
                .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8))
                .setNodeId(1)
                .setClusterId(Uuid.randomUuid().toString())
                .addDirectory(data)
                .setMetadataLogDirectory(data)
                .setControllerListenerName("CONTROLLER")
                .run();
        var settings = new Properties();
        settings.load(new StringReader("""
                process.roles=broker,controller
                node.id=1
                listeners=PLAINTEXT://%1$s:%2$s,SASL_PLAINTEXT://%1$s:%3$s,CONTROLLER://%1$s:%4$s
                listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT
                controller.listener.names=CONTROLLER
                controller.quorum.voters=1@%1$s:%4$s
                sasl.enabled.mechanisms=PLAIN
                listener.name.sasl_plaintext.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_reader="open-sesame";
                offsets.topic.replication.factor=1
                transaction.state.log.replication.factor=1
                transaction.state.log.min.isr=1
                transaction.state.log.num.partitions=1
                log.cleaner.dedupe.buffer.size=2097152
                """.formatted(Loopback.HOST, ports[0], ports[1], ports[2])));
        settings.setProperty("log.dirs", data);
        new KafkaRaftServer(KafkaConfig.fromProps(settings), Time.SYSTEM).startup();
        System.in.transferTo(OutputStream.nullOutputStream());
        Runtime.getRuntime().halt(0);
    }

    public String address() {
        return address;
    }

    /** Where the user {@code reader} logs in with SASL/PLAIN and the password {@code open-sesame}. */
    public String loginAddress() {
        return loginAddress;
    }

    public Admin admin() {
        return admin;
    }

    public void createTopic(String name, int partitions) {
        admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1)))
                .all()
                .toCompletionStage()
                .toCompletableFuture()
                .join();
        awaitPartitions(name, partitions);
    }

    /** The broker hears of a change a moment after the controller has confirmed it. */
    public void awaitPartitions(String topic, int partitions) {
        ChildServer.await(
                "the topic " + topic,
                () -> admin.describeTopics(List.of(topic))
                        .allTopicNames()
                        .toCompletionStage()
                        .toCompletableFuture()
                        .handle((topics, unknown) ->
                                topics != null && topics.get(topic).partitions().size() == partitions)
                        .join());
    }

    public KafkaProducer<String, String> producer(Map<String, String> settings) {
        var properties = new Properties();
        properties.putAll(settings);
        properties.setProperty("bootstrap.servers", address);
        // A new partition may refuse the first batch and take the second, and then never take the first.
        properties.setProperty("max.in.flight.requests.per.connection", "1");
        return new KafkaProducer<>(properties, new StringSerializer(), new StringSerializer());
    }
}
