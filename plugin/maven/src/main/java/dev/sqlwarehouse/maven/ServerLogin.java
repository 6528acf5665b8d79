package dev.sqlwarehouse.maven;

import static java.util.Objects.requireNonNullElse;

import dev.sqlwarehouse.app.Invocation;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import java.util.List;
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

    static Invocation.Login read(String id, MavenSession session, SettingsDecrypter decrypter) {
        Server server = session.getSettings().getServer(id);
        if (server == null) {
            List<String> ids = session.getSettings().getServers().stream()
                    .map(Server::getId)
                    .toList();
            throw new WarehouseException(
                    "settings.xml has no server with the id '" + id + "'",
                    Spelling.suggest(id, ids, "add a <server> with this <id>, a <username> and a <password>"));
        }
        SettingsDecryptionResult result = decrypter.decrypt(new DefaultSettingsDecryptionRequest(server));
        // Maven takes any text in braces for a cipher, and leaves the password as it is where that fails.
        if (!result.getProblems().isEmpty()
                && CIPHER.matcher(requireNonNullElse(server.getPassword(), "")).matches()) {
            throw new WarehouseException(
                    "the password of the server '" + id + "' cannot be decrypted",
                    "check the master password in settings-security.xml, and encrypt it again with mvn --encrypt-password");
        }
        Server plain = result.getServer();
        return new Invocation.Login(
                requireNonNullElse(plain.getUsername(), ""), requireNonNullElse(plain.getPassword(), ""));
    }
}
