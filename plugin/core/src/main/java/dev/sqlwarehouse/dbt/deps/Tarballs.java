package dev.sqlwarehouse.dbt.deps;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;

/** Unpacks a package's archive. */
final class Tarballs {
    private Tarballs() {}

    /** Writes its plain files, without the one folder that holds them all. */
    static void unpack(byte[] archive, Path folder, Location entry) throws IOException {
        try (var files = new TarArchiveInputStream(new GZIPInputStream(new ByteArrayInputStream(archive)), "UTF-8")) {
            long bytes = 0;
            for (TarArchiveEntry file = files.getNextEntry(); file != null; file = files.getNextEntry()) {
                if (file.isFile() && !file.isSymbolicLink() && !file.isLink()) {
                    Path target = folder.resolve(file.getName().replaceFirst("^(\\./)?[^/]*/", ""))
                            .normalize();
                    if (!target.startsWith(folder)) {
                        throw new WarehouseException(
                                entry,
                                "the archive has a file outside its own folder: " + file.getName(),
                                "tell the package's makers");
                    }
                    bytes += file.getRealSize();
                    Downloads.refuseIfLarge(bytes, entry);
                    Files.createDirectories(requireNonNull(target.getParent()));
                    Files.copy(files, target, StandardCopyOption.REPLACE_EXISTING);
                }
            }
        }
    }
}
