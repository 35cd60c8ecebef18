export { ProjectsScreen as default } from '../../project/projects-screen.tsx';
