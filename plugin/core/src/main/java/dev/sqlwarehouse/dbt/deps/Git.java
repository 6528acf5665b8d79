package dev.sqlwarehouse.dbt.deps;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Provides the user's own Git, which has their credentials, at work in one new {@code folder}. A failure is blamed on the {@code entry}. */
record Git(Map<String, String> environment, Address repository, Path folder, Location entry) {
    // Git gives its hooks variables that point at the user's repository, so only those that reach a remote are passed
    // on.
    private static final Pattern REACHES_REMOTE = Pattern.compile(
            "GIT_(SSH.*|ASKPASS|SSL_.*|PROXY_.*|HTTP_.*|CONFIG_.*|EXEC_PATH|ALLOW_PROTOCOL|PROTOCOL_FROM_USER|LFS_.*"
                    + "|USER(NAME)?|.*(PASSWORD|TOKEN))");

    /** Returns the commit of the revision. {@code fix} is the advice where that cannot be had. */
    String checkOut(String revision, String fix) throws IOException {
        run("", "init", "--quiet");
        try {
            run(fix, "fetch", "--quiet", "--depth=1", "--", repository.url(), revision);
            run(fix, "checkout", "--quiet", "FETCH_HEAD");
        } catch (WarehouseException unknown) {
            if (!revision.matches("\\p{XDigit}{4,39}")) {
                throw unknown;
            }
            // A server knows only names and whole ids, so a short id has to be looked up in the whole history.
            run(fix, "fetch", "--quiet", "--tags", "--", repository.url(), "+refs/heads/*:refs/remotes/origin/*");
            run(fix, "checkout", "--quiet", "--detach", revision + "^{commit}");
        }
        return run(fix, "rev-parse", "HEAD");
    }

    private String run(String fix, String... arguments) throws IOException {
        var builder = new ProcessBuilder(
                        Stream.concat(Stream.of("git"), Stream.of(arguments)).toList())
                .directory(folder.toFile())
                .redirectErrorStream(true);
        Map<String, String> variables = builder.environment();
        environment.forEach((name, value) -> {
            // One that the process has already keeps its bytes, which a string may not hold.
            if (!value.equals(variables.get(name))) {
                variables.put(name, value);
            }
        });
        variables
                .keySet()
                .removeIf(name ->
                        name.startsWith("GIT_") && !REACHES_REMOTE.matcher(name).matches());
        variables.put("GIT_TERMINAL_PROMPT", "0");
        Process git = builder.start();
        String output = new String(git.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (exitCodeOf(git) != 0) {
            throw new WarehouseException(
                    entry,
                    "git " + arguments[0] + " failed: "
                            + repository.maskIn(output).strip(),
                    fix);
        }
        return output.strip();
    }

    private static int exitCodeOf(Process process) throws IOException {
        try {
            return process.waitFor();
        } catch (InterruptedException stopped) {
            process.destroy();
            throw new IOException("git was interrupted", stopped);
        }
    }
}
