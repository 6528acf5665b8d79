package dev.sqlwarehouse.testing;

import static java.util.Objects.requireNonNull;

import com.github.dockerjava.api.model.ExposedPort;
import com.github.dockerjava.api.model.PortBinding;
import com.github.dockerjava.api.model.Ports;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;

/** PostgreSQL in Docker. Testcontainers removes it when the JVM ends. */
final class PostgresContainer {
    private static final int INNER_PORT = 5432;

    private final GenericContainer<?> container;

    private PostgresContainer(GenericContainer<?> container) {
        this.container = container;
    }

    /** A remote Docker host will not do, since the port is published on its loopback interface. */
    static boolean isPossible() {
        DockerClientFactory docker = DockerClientFactory.instance();
        return docker.isDockerAvailable() && docker.dockerHostIpAddress().matches("localhost|127\\.0\\.0\\.1");
    }

    static PostgresContainer start(int port) {
        // A fixed port, because Docker would pick another one at a restart.
        var binding = new PortBinding(Ports.Binding.bindIpAndPort(Loopback.HOST, port), ExposedPort.tcp(INNER_PORT));
        GenericContainer<?> container = new GenericContainer<>("postgres:17-alpine")
                .withEnv("POSTGRES_USER", PostgresServer.USER)
                .withEnv("POSTGRES_PASSWORD", PostgresServer.PASSWORD)
                .withCommand("postgres -c " + String.join(" -c ", PostgresServer.SETTINGS))
                .withExposedPorts(INNER_PORT)
                .withCreateContainerCmdModifier(
                        create -> requireNonNull(create.getHostConfig()).withPortBindings(binding))
                // The image starts the server twice: first to set it up, then for good.
                .waitingFor(Wait.forLogMessage(".*ready to accept connections.*\\s", 2));
        container.start();
        return new PostgresContainer(container);
    }

    void restart() {
        container
                .getDockerClient()
                .restartContainerCmd(container.getContainerId())
                .exec();
    }
}
