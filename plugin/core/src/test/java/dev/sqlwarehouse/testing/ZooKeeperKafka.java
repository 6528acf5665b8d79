package dev.sqlwarehouse.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A Kafka cluster from before KRaft, whose one broker can be replaced by another version on the same data. */
public final class ZooKeeperKafka implements AutoCloseable {
    private final Path folder;
    private final int keeperPort = Loopback.freePort();
    private final int port = Loopback.freePort();
    private final Process keeper;
    private Process broker;

    public ZooKeeperKafka(Path folder, String version) throws IOException {
        this.folder = folder;
        Path settings = write("keeper.properties", """
                dataDir=%s/keeper
                clientPortAddress=%s
                clientPort=%s
                admin.enableServer=false
                forceSync=no
                """, keeperPort);
        keeper = start(version, "org.apache.zookeeper.server.ZooKeeperServerMain", settings, keeperPort);
        broker = startBroker(version);
    }

    public KafkaBroker clients() {
        return new KafkaBroker(port, port);
    }

    public void upgradeTo(String version) throws IOException {
        broker.destroy();
        broker.onExit().join();
        broker = startBroker(version);
    }

    private Process startBroker(String version) throws IOException {
        Path settings = write("broker.properties", """
                broker.id=1
                log.dirs=%1$s/broker
                listeners=PLAINTEXT://%2$s:%3$s
                zookeeper.connect=%2$s:%4$s
                log.cleaner.enable=false
                """, port, keeperPort);
        return start(version, "kafka.Kafka", settings, port);
    }

    /** The text takes the folder, the host, and then these ports. */
    private Path write(String name, String text, Integer... ports) throws IOException {
        List<Object> values = new ArrayList<>(List.of(folder.toString().replace('\\', '/'), Loopback.HOST));
        values.addAll(List.of(ports));
        return Files.writeString(folder.resolve(name), text.formatted(values.toArray()));
    }

    private static Process start(String version, String main, Path settings, int port) throws IOException {
        var command = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:TieredStopAtLevel=1",
                main,
                settings.toString());
        command.environment().put("CLASSPATH", ServerJars.of("kafka", "-Dkafka.version=" + version));
        return ChildServer.start("kafka", command, port);
    }

    @Override
    public void close() {
        broker.destroyForcibly().onExit().join();
        keeper.destroyForcibly().onExit().join();
    }
}
