# Sourced by the other scripts, which it moves to the project's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# The scripts' own builds compile the GPU kernels once, for Turing, whose PTX any later GPU runs.
export CUDAARCHS=${CUDAARCHS:-75}

# install_packages GROUP...: installs what is missing of those groups in scripts/packages.
install_packages() {
  local group package missing=() as_root=()
  if ! command -v dpkg-query >/dev/null; then
    echo "Not a Debian system: assuming the libraries of scripts/packages are installed." >&2
    return
  fi
  while read -r group package; do
    [[ -n $group && " $* " == *" $group "* ]] || continue
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done <scripts/packages
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null
}

# configure NAME [CMAKE_OPTION...]: prepares build/NAME. Unity builds take a third of the time.
configure() {
  local name=$1
  shift
  cmake -S . -B "build/$name" -G Ninja --log-level=WARNING \
    -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=24 "$@"
}

# build NAME [TARGET...]
build() {
  local name=$1
  shift
  cmake --build "build/$name" --parallel "$(nproc)" --target "${@:-all}"
}

# python_environment REQUIREMENTS_FILE...: activates .venv, with those requirements installed.
python_environment() {
  install_packages python
  [[ -x .venv/bin/uv ]] || { python3 -m venv .venv && .venv/bin/pip install --quiet 'uv==0.14.*'; }
  source .venv/bin/activate
  local file
  for file in "$@"; do uv pip install --quiet --system-certs -r "$file"; done
}
