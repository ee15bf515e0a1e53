# The RPM of the self-contained build, which scripts/package makes from the tarball's folder. It brings all its libraries,
# so it needs none, and must not offer them to other packages.
Name: effarchive
Version: %{given_version}
Release: 1
Summary: Shows what HPC jobs held and what they used
License: MIT
AutoReqProv: no
Requires: tzdata

%define _build_id_links none
%define __os_install_post %{nil}

%description
Reads the accounting of Slurm, PBS, LSF and Grid Engine, and metrics of nodes,
into one archive, and shows who leaves allocated hours idle.

%install
mkdir -p %{buildroot}
cp -a "%{given_tree}" %{buildroot}/usr
rm -r %{buildroot}/usr/share/modulefiles
mv %{buildroot}/usr/share/zsh/vendor-completions %{buildroot}/usr/share/zsh/site-functions

%files
/usr/bin/*
/usr/lib/effarchive
/usr/share/bash-completion/completions/effarchive
/usr/share/doc/effarchive
/usr/share/man/man1/*
/usr/share/zsh/site-functions/_effarchive
