package dev.sqlwarehouse.maven;

import static java.util.Objects.requireNonNullElse;

import dev.sqlwarehouse.api.GoalException;
import dev.sqlwarehouse.api.Login;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.settings.Server;
import org.apache.maven.settings.crypto.DefaultSettingsDecryptionRequest;
import org.apache.maven.settings.crypto.SettingsDecrypter;
import org.apache.maven.settings.crypto.SettingsDecryptionResult;

/** Reads a login from {@code settings.xml}. */
final class ServerLogin {
    private static final Pattern CIPHER =
            Pattern.compile("(?s)\\s*\\{[A-Za-z0-9+/=]{16,}}\\s*|.*\\{[A-Za-z0-9+/=]{44,}}.*");

    private ServerLogin() {}

    static Map<String, Supplier<Login>> all(MavenSession session, SettingsDecrypter decrypter) {
        Map<String, Supplier<Login>> logins = new HashMap<>();
        session.getSettings()
                .getServers()
                .forEach(server -> logins.putIfAbsent(server.getId(), () -> read(server, decrypter)));
        return logins;
    }

    private static Login read(Server server, SettingsDecrypter decrypter) {
        SettingsDecryptionResult result = decrypter.decrypt(new DefaultSettingsDecryptionRequest(server));
        // Maven takes any text in braces for a cipher, and leaves the password as it is where that fails.
        if (!result.getProblems().isEmpty()
                && CIPHER.matcher(requireNonNullElse(server.getPassword(), "")).matches()) {
            throw new GoalException(
                    "the password of the server '" + server.getId() + "' cannot be decrypted",
                    "check the master password in settings-security.xml, and encrypt it again with mvn --encrypt-password");
        }
        Server plain = result.getServer();
        return new Login(requireNonNullElse(plain.getUsername(), ""), requireNonNullElse(plain.getPassword(), ""));
    }
}
