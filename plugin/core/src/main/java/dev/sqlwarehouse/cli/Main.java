package dev.sqlwarehouse.cli;

import static java.util.Objects.requireNonNull;

import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;

/** Starts the packaged program. */
public final class Main {
    private static final Duration LONGEST_WIND_UP = Duration.ofSeconds(20);

    private Main() {}

    public static void main(String[] arguments) throws URISyntaxException {
        Path jar = Path.of(
                Main.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        Path home = requireNonNull(requireNonNull(jar.getParent()).getParent());
        var out = new PrintWriter(new OutputStreamWriter(System.out, StandardCharsets.UTF_8));
        Thread main = Thread.currentThread();
        // A signal would otherwise end the JVM before the log has its last lines.
        var hook = new Thread(() -> await(main), "warehouse-exit");
        Runtime.getRuntime().addShutdownHook(hook);
        int status = new Program(
                        home,
                        Path.of("").toAbsolutePath(),
                        System.getenv(),
                        out,
                        new PrintWriter(new OutputStreamWriter(System.err, StandardCharsets.UTF_8)))
                .run(arguments);
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException signalled) {
            // To exit now could replace the signal's status, by which a supervisor tells a stop from a failure.
            return;
        }
        System.exit(status);
    }

    private static void await(Thread main) {
        try {
            main.join(LONGEST_WIND_UP.toMillis());
        } catch (InterruptedException impatient) {
            Thread.currentThread().interrupt();
        }
    }
}
