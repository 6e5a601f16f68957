cmake_minimum_required(VERSION 3.18)
project(scale LANGUAGES CUDA)

add_library(scale src/scale.cu)
target_include_directories(scale PUBLIC include)
set_target_properties(scale PROPERTIES CUDA_ARCHITECTURES "80;90")
