package dev.sqlwarehouse.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A server process that works in a new folder under target/, and is ended when this JVM ends. */
final class ChildServer {
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(3);

    private ChildServer() {}

    /** Returns once the loopback port takes connections. */
    static Process start(String name, ProcessBuilder command, int port) {
        try {
            Path target = Files.createDirectories(
                    Path.of(System.getProperty("basedir", ""), "target").toAbsolutePath());
            Path folder = Files.createTempDirectory(target, name);
            Path log = folder.resolve("server.log");
            Process process = command.directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
            Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
            await(name, () -> !process.isAlive() || listens(port));
            if (!process.isAlive()) {
                throw new IllegalStateException(Files.readString(log));
            }
            return process;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    static void await(String what, BooleanSupplier ready) {
        long deadline = System.nanoTime() + LONGEST_WAIT.toNanos();
        while (!ready.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                throw new IllegalStateException(what + " is not ready after " + LONGEST_WAIT);
            }
            LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
        }
    }

    private static boolean listens(int port) {
        try (var socket = new Socket(InetAddress.getAllByName(Loopback.HOST)[0], port)) {
            return socket.isConnected();
        } catch (IOException notYet) {
            return false;
        }
    }
}
