package dev.sqlwarehouse.cli;

import static java.util.Objects.requireNonNull;

import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/** Starts the packaged program. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) throws URISyntaxException {
        Path jar = Path.of(
                Main.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        Path home = requireNonNull(requireNonNull(jar.getParent()).getParent());
        var out = new PrintWriter(new OutputStreamWriter(System.out, StandardCharsets.UTF_8));
        System.exit(new Program(
                        home,
                        Path.of("").toAbsolutePath(),
                        System.getenv(),
                        out,
                        new PrintWriter(new OutputStreamWriter(System.err, StandardCharsets.UTF_8)))
                .run(arguments));
    }
}
